package mpi;

public final class MPIException extends Exception {}
