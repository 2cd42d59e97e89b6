// What the interpreter is timed on: barriers and local memory, arithmetic in a divergent loop, and atomics.

kernel void multiply(global float *out, global const float *in, int n) {
  local float a[8][8], b[8][8];
  int x = get_local_id(0) % 8, y = get_local_id(0) / 8, group = get_group_id(0);
  float sum = 0;
  for (int tile = 0; tile < n; tile++) {
    a[y][x] = in[(group + tile) * 64 % 4096 + y * 8 + x];
    b[y][x] = in[tile * 64 % 4096 + y * 8 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++) sum += a[y][k] * b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

kernel void escape(global float *out, global const float *in, int n) {
  float2 c = (float2)(in[get_global_id(0)] / 4096 - 0.7f, 0.2f), z = 0;
  int steps = 0;
  for (; steps < 8 * n && dot(z, z) < 4; steps++) z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  out[get_global_id(0)] = steps;
}

kernel void histogram(global float *out, global const float *in, int n) {
  for (int i = 0; i < 4 * n; i++) atomic_inc((global int *)out + (int)in[(get_global_id(0) + 61 * i) % 4096] % 256);
}
