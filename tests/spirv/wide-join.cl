// RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s
// One OpPhi cannot list this many paths.

#define ONE(n) case 0##n: x = p[0##n]; break;
#define D1(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7)
#define D2(n) D1(n##0) D1(n##1) D1(n##2) D1(n##3) D1(n##4) D1(n##5) D1(n##6) D1(n##7)
#define D3(n) D2(n##0) D2(n##1) D2(n##2) D2(n##3) D2(n##4) D2(n##5) D2(n##6) D2(n##7)
#define D4(n) D3(n##0) D3(n##1) D3(n##2) D3(n##3) D3(n##4) D3(n##5) D3(n##6) D3(n##7)
#define D5(n) D4(n##0) D4(n##1) D4(n##2) D4(n##3) D4(n##4) D4(n##5) D4(n##6) D4(n##7)

// CHECK: = OpPhi %uint
// CHECK: = OpPhi %uint
// CHECK: = OpPhi %uint
kernel void choose(global int *p, int x) {
    switch (x) { D5(1) }
    *p = x;
}
