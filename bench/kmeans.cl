kernel void nearest(global const float *restrict points, global const float *restrict centres,
                    global float *restrict squares, int n, int clusters, int dimensions)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float least = INFINITY;
    for (int k = 0; k < clusters; k++) {
        float square = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[i * dimensions + d] - centres[k * dimensions + d];
            square += gap * gap;
        }
        least = fmin(least, square);
    }
    squares[i] = least;
}
