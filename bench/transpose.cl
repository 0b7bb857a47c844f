#define TILE 32
#define ROWS 8

kernel void transpose(global const float *restrict in, global float *restrict out, int n)
{
    local float tile[TILE][TILE + 1];
    int tx = get_local_id(0), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int j = get_local_id(1); j < TILE; j += ROWS)
        tile[j][tx] = in[(top + j) * n + left + tx];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = get_local_id(1); j < TILE; j += ROWS)
        out[(left + j) * n + top + tx] = tile[tx][j];
}
