// What the restrictions of OpenCL C, and the constraints of C99, rule out.
// RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: error: a function cannot be called 'main' in OpenCL
kernel void main(void) {}
// CHECK: error: return type cannot be qualified with an address space
global int count(void);
global int *counts(void);
// CHECK: error: a function cannot return 'sampler_t'
sampler_t choose(void);
// CHECK: error: the attribute 'reqd_work_group_size' can only be applied to a kernel
__attribute__((reqd_work_group_size(8, 8, 1))) void helper(void);
// CHECK: error: an access qualifier can only be used for an image
void sum(read_only global int *in);
// CHECK: error: 'restrict' requires a pointer; write it after the '*'
void scale(global restrict float *in, global float *restrict out);
// CHECK: error: parameter may not be qualified with an address space
void blur(local image2d_t in);
// CHECK: error: a sampler cannot be in the global or local address space
global sampler_t nearest = CLK_FILTER_NEAREST;
// CHECK: error: an 'event_t' can only be a private variable of a function
event_t pending;
extern constant int limit;
// CHECK: error: static declaration of 'limit' follows non-static declaration
static constant int limit = 1;

struct Key { const int id; };
struct Table { struct Key keys[2]; const global int *values; };
struct Unknown;

void objects(struct Table *a, struct Table *b, struct Unknown *p, struct Unknown *q, global int *out) {
    struct Table copy = *b;
    a->values = copy.values;
    // CHECK: error: cannot assign to 'struct Table', which has a 'const' member
    *a = *b;
    // CHECK: error: the type 'struct Unknown' is incomplete here
    *p = *q;
    // CHECK: error: the type 'struct Unknown' is incomplete here
    *out = p - q;
    void *untyped = &out;
    // CHECK: error: {{.*}} which changes the address space of a nested pointer
    local int **nested = &out;
    // CHECK: error: an 'extern' variable in a function cannot have an initializer
    extern constant int outer = 1;
}

kernel void shared(read_write image2d_t image, sampler_t sampler) {
    local int tile[4];
    // CHECK: error: initializer element is not a compile-time constant
    static local int *first = tile;
    // CHECK: error: a 'read_write' image can only be read without a sampler
    read_imagef(image, sampler, (int2)(0));
    // CHECK: error: 'wait_group_events' needs a pointer to 'event_t', not 'int'
    wait_group_events(1, 1);
    wait_group_events(0, NULL);
}
