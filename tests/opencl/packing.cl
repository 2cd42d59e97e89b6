// RUN: kernelscope run %s --global 1 --arg out=zeros(9) --arg bytes=1,2,3,4,5,6,7,8,9,10 --compare | FileCheck %s
// CHECK: out = 5, 10, 5, 8, 8, 8, 5, 168364039, 2

#pragma pack(push, 1)
typedef struct { char tag; int value; } Tight;
#define TWO 2
#pragma pack(push, outer, TWO)
typedef struct { char tag; long value __attribute__((aligned(16))); } Even;
#pragma pack(push, 4)
#pragma pack(pop, outer)
typedef struct { char tag; int value; } TightAgain;
// The struct's own alignment still counts.
typedef struct __attribute__((aligned(8))) { char tag; int value; } Padded;
#pragma pack(pop)
typedef struct { char tag; int value; } Natural;
_Pragma("pack(1)") typedef struct { char tag; int value; } ByOperator; _Pragma("pack()")
typedef struct { char tag; int value; } NaturalAgain;

kernel void test(global int *out, global uchar *bytes) {
    out[0] = sizeof(Tight);
    out[1] = sizeof(Even);
    out[2] = sizeof(TightAgain);
    out[3] = sizeof(Padded);
    out[4] = sizeof(Natural);
    out[5] = sizeof(NaturalAgain);
    out[6] = sizeof(ByOperator);
    out[7] = ((global Tight *)bytes)[1].value;
    out[8] = _Alignof(Even);
}
