package io.ibemu.hfi1.internal.psm;

/** The way from one port to another, which all their ranks share. */
record Route(int dlid, byte sl, int vl, int pkey, int mtuBytes) {}
