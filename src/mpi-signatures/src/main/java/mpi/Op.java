package mpi;

public final class Op {}
