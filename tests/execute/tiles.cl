// RUN: kernelscope run %s --compare --cpu gfx600 --global 4x4 --local 2x2 --arg 'a=iota(16)' --arg 'b=iota(16)' | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx942 --global 4x4 --local 2x2 --arg 'a=iota(16)' --arg 'b=iota(16)' | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1200 --global 4x4 --local 2x2 --arg 'a=iota(16)' --arg 'b=iota(16)' | FileCheck %s
// CHECK: c = 56, 62, 68, 74, 152, 174, 196, 218, 248, 286, 324, 362, 344, 398, 452, 506{{$}}
#define TILE 2

kernel void multiply(const global float *a, const global float *b, global float *c, int n) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
