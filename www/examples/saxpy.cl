// Each work-item scales one element of x, and adds it to y.
// Edit anything: all four outputs follow as you type.
// Point at a line to see the instructions that it became.

kernel void saxpy(global float *y,
                  global const float *x,
                  float a, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}
