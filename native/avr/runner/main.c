/* Linked with every kernel. The runner stops here, and calls the kernel's functions itself. */
int main(void) {
  return 0;
}
