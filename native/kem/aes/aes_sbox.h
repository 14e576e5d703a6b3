/* AES's S-box on bit slices, x[0] the lowest bit: the circuit of Boyar and Peralta, "A new
 * combinational logic minimization technique with applications to cryptology" (2010), with the
 * names of its wires. An inversion in a tower of fields lies between two linear layers. */
static __attribute__((noinline)) void aes_sbox(word x[8]) {
  word x0 = x[7], x1 = x[6], x2 = x[5], x3 = x[4], x4 = x[3], x5 = x[2], x6 = x[1], x7 = x[0];

  word y14 = x3 ^ x5, y13 = x0 ^ x6, y9 = x0 ^ x3, y8 = x0 ^ x5, t0 = x1 ^ x2, y1 = t0 ^ x7;
  word y4 = y1 ^ x3, y12 = y13 ^ y14, y2 = y1 ^ x0, y5 = y1 ^ x6, y3 = y5 ^ y8, t1 = x4 ^ y12;
  word y15 = t1 ^ x5, y20 = t1 ^ x1, y6 = y15 ^ x7, y10 = y15 ^ t0, y11 = y20 ^ y9, y7 = x7 ^ y11;
  word y17 = y10 ^ y11, y19 = y10 ^ y8, y16 = t0 ^ y11, y21 = y13 ^ y16, y18 = x0 ^ y16;

  word t2 = y12 & y15, t7 = y13 & y16, t12 = y9 & y11;
  word t14 = (y14 & y17) ^ t12, t16 = (y8 & y10) ^ t12;
  word t21 = (y3 & y6) ^ t2 ^ t14 ^ y20, t22 = (y4 & x7) ^ t2 ^ t16 ^ y19;
  word t23 = (y5 & y1) ^ t7 ^ t14 ^ y21, t24 = (y2 & y7) ^ t7 ^ t16 ^ y18;

  word t25 = t21 ^ t22, t26 = t21 & t23, t27 = t24 ^ t26, t29 = (t25 & t27) ^ t22;
  word t33 = ((t22 ^ t26) & (t23 ^ t24)) ^ t24, t36 = t24 & (t27 ^ t33), t37 = t36 ^ t23 ^ t33;
  word t40 = t25 ^ (t29 & (t27 ^ t36));

  word t41 = t40 ^ t37, t42 = t29 ^ t33, t43 = t29 ^ t40, t44 = t33 ^ t37, t45 = t42 ^ t41;
  word z0 = t44 & y15, z1 = t37 & y6, z2 = t33 & x7, z3 = t43 & y16, z4 = t40 & y1, z5 = t29 & y7;
  word z6 = t42 & y11, z7 = t45 & y17, z8 = t41 & y10, z9 = t44 & y12, z10 = t37 & y3;
  word z11 = t33 & y4, z12 = t43 & y13, z13 = t40 & y5, z14 = t29 & y2, z15 = t42 & y9;
  word z16 = t45 & y14, z17 = t41 & y8;

  word t46 = z15 ^ z16, t48 = z5 ^ z13, t49 = z9 ^ z10, t50 = z2 ^ z12, t52 = z7 ^ z8;
  word t53 = z0 ^ z3, t55 = z16 ^ z17, t57 = t50 ^ t53, t58 = z4 ^ t46, t59 = z3 ^ z6 ^ z7;
  word t61 = z14 ^ t57, t62 = t52 ^ t58, t63 = t49 ^ t58, t64 = z4 ^ t59, t65 = t61 ^ t62;
  word t66 = z1 ^ t63, s3 = t53 ^ t66;
  x[7] = t59 ^ t63;
  x[6] = ~(t64 ^ s3);
  x[5] = ~(t55 ^ t64 ^ t65);
  x[4] = s3;
  x[3] = z2 ^ z5 ^ t66;
  x[2] = z10 ^ z11 ^ t65;
  x[1] = ~(z12 ^ t48 ^ t62);
  x[0] = ~(t48 ^ t46 ^ t57);
}
