kernel void expand(global const int *restrict starts, global const int *restrict targets, global int *levels, int level,
                   int n)
{
    int vertex = get_global_id(0);
    if (vertex >= n || levels[vertex] != level)
        return;
    for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++)
        if (levels[targets[edge]] == 0)
            levels[targets[edge]] = level + 1;
}
