; RUN: kernelscope run %s --global 1 --arg 'image=iota(2x2)' --arg 'out=zeros(8)' | FileCheck %s
; The first channels of the four texels are 0 and 4, above 8 and 12.

; A gather goes anticlockwise from the lower left. Then come a sample with an offset, two comparisons of 3 and 5 with
; the texel 4, and the 8 that an atomic swap found.
; CHECK: out = 8, 12, 4, 0, 12, 1, 0, 8
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
textures:
    s_load_dwordx4 s[0:3], s[0:1], 0x0
    s_waitcnt lgkmcnt(0)
    s_load_dwordx8 s[4:11], s[0:1], 0x0
    ; Nearest, in texels, clamped to the edge, and comparing with "less".
    s_mov_b32 s12, 0x9092
    s_mov_b32 s13, 0
    s_mov_b64 s[14:15], 0
    s_waitcnt lgkmcnt(0)

    v_mov_b32 v9, 1.0
    v_mov_b32 v10, 1.0
    image_gather4_lz v[0:3], v[9:10], s[4:11], s[12:15] dmask:0x1

    v_mov_b32 v11, 0x101
    v_mov_b32 v12, 0.5
    v_mov_b32 v13, 0.5
    image_sample_lz_o v4, v[11:13], s[4:11], s[12:15] dmask:0x1

    v_mov_b32 v14, 3.0
    v_mov_b32 v15, 1.5
    v_mov_b32 v16, 0.5
    image_sample_c_lz v5, v[14:16], s[4:11], s[12:15] dmask:0x1
    v_mov_b32 v14, 5.0
    image_sample_c_lz v6, v[14:16], s[4:11], s[12:15] dmask:0x1

    v_mov_b32 v7, 0
    v_mov_b32 v17, 0
    v_mov_b32 v18, 1
    image_atomic_swap v7, v[17:18], s[4:11] dmask:0x1 unorm glc

    s_waitcnt vmcnt(0)
    global_store_dwordx4 v17, v[0:3], s[2:3]
    global_store_dwordx4 v17, v[4:7], s[2:3] offset:16
    s_endpgm
.amdhsa_kernel textures
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 20
    .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .args:
      - { .name: image, .offset: 0, .size: 8, .type_name: image2d_t, .access: read_write, .value_kind: image }
      - { .name: out, .offset: 8, .size: 8, .type_name: 'float*', .value_kind: global_buffer }
    .kernarg_segment_size: 16
    .name: textures
    .symbol: textures.kd
.end_amdgpu_metadata
