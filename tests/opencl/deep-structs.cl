// RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s
// A struct that passes the limit is reported once, and its uses are not.

#define LEVEL(inner) struct { inner member; }
#define FOUR(inner) LEVEL(LEVEL(LEVEL(LEVEL(inner))))
#define SIXTEEN(inner) FOUR(FOUR(FOUR(FOUR(inner))))
#define SIXTY_FOUR(inner) SIXTEEN(SIXTEEN(SIXTEEN(SIXTEEN(inner))))
typedef SIXTY_FOUR(int) Half;
typedef SIXTY_FOUR(Half) Deepest;

// CHECK: error: the type is nested deeper than the limit of 128
// CHECK-NOT: error:
typedef struct tag { Deepest member; } Name;
struct user { struct tag by_tag; Name by_name; };
kernel void use(global Name *in, global int *out) { *out = sizeof(struct tag) + in->member; }
