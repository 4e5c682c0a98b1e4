/* Each way in which a C region reaches its data. */
#include <stdio.h>
#include <stdlib.h>
#define N 300

struct particle { double x; int cell; float weight[2]; };
struct grid { int size; double *u; };
static float table[20][15];

#pragma acc routine seq
static void fill(double *row, int i) { row[i] = 3.5 * i; }

int main(void) {
  double *old = malloc(N * sizeof *old), *next = malloc(N * sizeof *next), *line = malloc(N * sizeof *line);
  double **rows = malloc(4 * sizeof *rows), residual = 0;
  struct particle *particles = calloc(N, sizeof *particles);
  struct grid grid = {N, malloc(N * sizeof(double))}, *g = &grid;
  int *order = malloc(N * sizeof *order);
  for (int i = 0; i < N; i++) old[i] = next[i] = 1 + i % 7, line[i] = 9;
  for (int j = 0; j < 4; j++) rows[j] = calloc(N, sizeof(double));

  /* The host has values in the ends of `next`, which the device never gets or writes. */
#pragma acc data copy(old[0:N]) create(next[0:N])
  for (int step = 0; step < 40; step++) {
#pragma acc kernels
    {
#pragma acc loop independent
      for (int i = 1; i < N - 1; i++) next[i] = 0.5 * (old[i - 1] + old[i + 1]);
#pragma acc loop independent
      for (int i = 1; i < N - 1; i++) old[i] = 0.75 * next[i];
    }
    if (step == 20) {
#pragma acc update self(old[0:N])
      printf("%g\n", old[5]);
    }
  }
#pragma acc parallel loop copy(particles[0:N])
  for (int i = 0; i < N; i++) {
    particles[i].x = i * 0.125;
    particles[i].cell = i / 10;
    particles[i].weight[1] = 2.0f / (i + 1);
  }
#pragma acc parallel loop copyout(order[0:N])
  for (int i = 0; i < N; i++) order[i] = (7 * i) % N;
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < 20; j++)
    for (int i = 0; i < 15; i++) table[j][i] = j - 0.25f * i;
#pragma acc parallel loop copy(rows[0:4][0:N])
  for (int j = 0; j < 4; j++)
    for (int i = 0; i < N; i++) rows[j][i] = j + 1.5 * i;
#pragma acc enter data copyin(g[0:1], g->u[0:N], line[0:N])
#pragma acc parallel loop present(g, line)
  for (int i = 0; i < N; i++) g->u[i] = line[i] + 4.5;
#pragma acc parallel loop present(line)
  for (int i = 0; i < N; i++) fill(line, i);
#pragma acc parallel loop present(g) reduction(+:residual)
  for (int i = 0; i < N; i++) residual += g->u[i] / 3;
  struct grid blocks[2] = {{N, calloc(N, sizeof(double))}, {N, calloc(N, sizeof(double))}};
#pragma acc enter data copyin(blocks, blocks[0].u[0:N], blocks[1].u[0:N])
#pragma acc parallel loop collapse(2) present(blocks)
  for (int b = 0; b < 2; b++)
    for (int i = 0; i < N; i++) blocks[b].u[i] = i * (b + 6.5);
#pragma acc exit data copyout(blocks[1].u[0:N])
#pragma acc exit data copyout(g->u[0:N], line[0:N]) delete(g[0:1])
  printf("%g %g %d %g %g %g %g\n", old[9], particles[8].x, order[3], table[2][3], rows[3][4], line[2], residual);
  free(old);
  return 0;
}
