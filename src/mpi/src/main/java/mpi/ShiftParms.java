package mpi;

/** Whom a rank receives from and sends to in a shift. */
public final class ShiftParms {
    private final int source;
    private final int dest;

    protected ShiftParms(int source, int dest) {
        this.source = source;
        this.dest = dest;
    }

    public int getRankSource() {
        return source;
    }

    public int getRankDest() {
        return dest;
    }
}
