// One kernel on GCN, with waves of 64 lanes, and on RDNA 3,
// with waves of 32. The diff leaves out lines that differ
// only in the numbers of their registers.

kernel void blend(global float4 *out,
                  global const float4 *in,
                  float weight, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = mix(out[i], in[i], weight);
}
