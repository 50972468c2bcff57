package io.jccl.api;

/** Which ghost cells a halo fills. */
public enum Stencil {
    /** The faces: those that lie outside along one axis only. */
    STAR,

    /** The edges and corners too. */
    BOX
}
