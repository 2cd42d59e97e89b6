// What a work-group does together, through local memory. Here T is any scalar, and `scratch` holds SLOTS of them.

static uint group_size(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

// Combines the values of the items before `end`. They come in turns, so that a group may have any size.
static T fold_items(local T *scratch, T value, T total, uint end) {
    uint own = get_local_linear_id(), size = group_size();
    for (uint first = 0; first < size; first += SLOTS) {
        if (own - first < SLOTS)
            scratch[own - first] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint item = first; item < min(end, first + SLOTS); item++)
            total = COMBINE(total, scratch[item - first]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return total;
}

static T group_reduce(local T *scratch, T value, T identity) {
    return fold_items(scratch, value, identity, group_size());
}

static T group_scan_inclusive(local T *scratch, T value, T identity) {
    return fold_items(scratch, value, identity, get_local_linear_id() + 1);
}

static T group_scan_exclusive(local T *scratch, T value, T identity) {
    return fold_items(scratch, value, identity, get_local_linear_id());
}

static T group_read(local T *scratch, T value, int item) {
    if ((int)get_local_linear_id() == item)
        *scratch = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = *scratch;
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}
