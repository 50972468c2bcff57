/** Has the name that mpi.jar has on the module path. */
module mpi {
    exports mpi;
}
