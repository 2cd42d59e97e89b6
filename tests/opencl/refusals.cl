// RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: warning: '#pragma pack' takes 'push', 'pop', 1, 2, 4, 8 or 16
#pragma pack(3)
// CHECK: error: '__VA_OPT__' takes tokens in parentheses
#define OPEN(...) __VA_OPT__(,
// CHECK: error: an enum of type 'int' must be defined before it is named
typedef enum Sign Sign;
enum Sign { MINUS = -1 };
// CHECK: error: a field cannot have a storage class
struct Shared { static int count; };
// CHECK: error: multiple access qualifiers
void both(read_only write_only image2d_t image);

kernel void test(global int *out, image2d_t flat, image1d_buffer_t line, sampler_t sampler) {
    // CHECK: error: the designator names no element of 'int[4]'
    int backward[4] = {[3 ... 1] = 0};
    // CHECK: error: initialised data is larger than the limit
    char vast[1 << 30] = {[0 ... (1 << 30) - 1] = 1};
    // CHECK: error: a declaration here needs braces around it
    if (out[0]) int lonely;
    // CHECK: error: a type cannot be both 'signed' and 'unsigned'
    signed unsigned torn;
    // CHECK: error: a wide character constant holds exactly one character
    out[0] = L'ab';
    // CHECK: error: OpenCL C has no constructors; write '(float2)(...)'
    out[0] = float2(1, 2).x;
    // CHECK: error: call to undeclared function '__syncthreads'; this looks like CUDA
    __syncthreads();
    // CHECK: error: 'intel_sub_group_block_read' belongs to cl_intel_subgroups
    intel_sub_group_block_read(out);
    // CHECK: error: no matching function for call to 'get_image_depth(
    get_image_depth(flat);
    // CHECK: error: no matching function for call to 'read_imagef(
    read_imagef(line, sampler, 0);
    // CHECK: error: no matching function for call to 'async_work_group_copy(
    async_work_group_copy(out, out + 4, 4, 0);
    // CHECK: error: no matching function for call to 'shuffle(int4, uint3)'
    shuffle((int4)(1), (uint3)(0));
    // CHECK: error: no matching function for call to 'atomic_inc(__global short *)'
    atomic_inc((global short *)out);
}

void infers(void) {
    // CHECK: error: '__auto_type' needs a plain name and an initializer
    __auto_type unknown;
    { __label__ inner; inner: ; }
    // CHECK: error: use of undeclared label 'inner'
    goto inner;
}
