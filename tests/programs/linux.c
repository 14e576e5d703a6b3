/* Somebody's Linux program, for the Cortex-A72's meter. -DENDING=... is its last statement. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEASURED __attribute__((noipa))

static int counts[100];
static const short table[64] = {1, 2, 3};

MEASURED void spin(long turns) {
  __asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(turns) : : "cc");
}

MEASURED int with_data(int i) {
  return counts[i] += table[i];
}

MEASURED int recursive(int n) {
  volatile int here = n;
  return n ? recursive(n - 1) + here : 0;
}

MEASURED int large_frame(int i) {
  volatile char frame[100000];
  frame[i] = 1;
  return frame[0];
}

MEASURED int allocating(int n) {
  volatile char frame[n];
  frame[0] = (char)large_frame(0);
  return frame[0];
}

static int in_order(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

MEASURED double with_the_library(int n) {
  char text[64];
  int *numbers = calloc(n, sizeof *numbers);
  for (int i = 0; i < n; i++)
    numbers[i] = rand() % n;
  qsort(numbers, n, sizeof *numbers, in_order);
  memset(numbers, 0, n * sizeof *numbers / 2);
  snprintf(text, sizeof text, "%d %f", numbers[n - 1], sqrt(n) / sin(n));
  free(numbers);
  return atof(text) + strlen(text);
}

MEASURED void leaving(void) {
  __asm__ volatile("mov x0, #0\n mov x8, #94\n svc #0");
}

MEASURED void unused(void) {}

static void *thread(void *nothing) {
  spin(5);
  return nothing;
}

int in_parallel(void) {
  pthread_t other;
  pthread_create(&other, NULL, thread, NULL);
  pthread_join(other, NULL);
  fork();
  spin(5);
  wait(NULL);
  return 0;
}

int main(void) {
  spin(1), spin(100), spin(2), spin(4);
  with_data(1), recursive(9), allocating(5000);
  puts("This sets up the heap, so that the next call needs no system call.");
  printf("%f\n", with_the_library(200));
  ENDING;
}
