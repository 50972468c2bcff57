package io.jccl.api;

import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Ranks laid out along axes, in row-major order, like MPI's Cartesian topology. It is an immutable value: it needs no
 * communicator, and never communicates. Its methods throw {@link IllegalArgumentException} for a rank or an axis that
 * it does not have.
 *
 * {@snippet :
 * Grid grid = Grid.of(world.size(), new int[] {0, 0}, new boolean[] {true, false});
 * int[] shape = {2 + 30, 2 + 40}; // with a ghost cell at both ends of each axis
 * double[] field = new double[shape[0] * shape[1]];
 * try (Prepared halo = world.prepareHalo(grid, Span.of(field), shape, 1, Stencil.STAR)) {
 *     halo.start().await();
 * }
 * }
 */
public final class Grid {
    private final int ranks;
    private final int[] dims;
    private final boolean[] periodic;

    private Grid(int ranks, int[] dims, boolean[] periodic) {
        this.ranks = ranks;
        this.dims = dims;
        this.periodic = periodic;
    }

    /**
     * {@return a grid with {@code dims[i]} ranks along axis i} Lengths that are given as 0 are chosen, as evenly as
     * possible and larger first. An axis that is {@code periodic} wraps round.
     *
     * @throws IllegalArgumentException if the product of the lengths cannot be {@code ranks}, or the arrays differ in
     *     length
     */
    public static Grid of(int ranks, int[] dims, boolean[] periodic) {
        if (ranks < 1) {
            throw new IllegalArgumentException("ranks is " + ranks + "; give 1 or more");
        } else if (dims == null || periodic == null || dims.length != periodic.length) {
            throw new IllegalArgumentException("dims is " + Arrays.toString(dims) + " and periodic is "
                    + Arrays.toString(periodic) + "; give one entry of each for every axis");
        }
        int[] chosen = dims.clone();
        int left = ranks;
        int open = 0;
        for (int dim : chosen) {
            left = dim == 0 ? left : dim > 0 && left % dim == 0 ? left / dim : 0;
            open += dim == 0 ? 1 : 0;
        }
        int[] factors = new int[open];
        if (left == 0 || !factorise(left, factors, 0, left)) {
            throw new IllegalArgumentException("dims " + Arrays.toString(dims) + " cannot hold exactly " + ranks
                    + " ranks; give lengths whose product is that, or 0 to have one chosen");
        }
        for (int axis = 0, next = 0; axis < chosen.length; axis++) {
            chosen[axis] = chosen[axis] == 0 ? factors[next++] : chosen[axis];
        }
        return new Grid(ranks, chosen, periodic.clone());
    }

    /** {@return the number of ranks} */
    public int ranks() {
        return ranks;
    }

    /** {@return the number of ranks along each axis} */
    public int[] dims() {
        return dims.clone();
    }

    /** {@return a rank's place along each axis} */
    public int[] coordinates(int rank) {
        if (rank < 0 || rank >= ranks) {
            throw new IllegalArgumentException("the rank is " + rank + "; give one from 0 to " + (ranks - 1));
        }
        int[] coordinates = new int[dims.length];
        int rest = rank;
        for (int axis = dims.length - 1; axis >= 0; axis--) {
            coordinates[axis] = rest % dims[axis];
            rest /= dims[axis];
        }
        return coordinates;
    }

    /** {@return the rank at this place, or {@link Communicator#NO_RANK} past the edge of an axis that is not periodic} */
    public int rank(int... coordinates) {
        if (coordinates == null || coordinates.length != dims.length) {
            throw new IllegalArgumentException("the coordinates are " + Arrays.toString(coordinates)
                    + "; give one for each of the " + dims.length + " axes");
        }
        int rank = 0;
        for (int axis = 0; axis < dims.length; axis++) {
            int wrapped = Math.floorMod(coordinates[axis], dims[axis]);
            if (wrapped != coordinates[axis] && !periodic[axis]) {
                return Communicator.NO_RANK;
            }
            rank = rank * dims[axis] + wrapped;
        }
        return rank;
    }

    /**
     * {@return the rank that lies {@code by} places further along an axis} Past the edge of an axis that is not
     * periodic, that is {@link Communicator#NO_RANK}.
     */
    public int neighbour(int rank, int axis, int by) {
        if (axis < 0 || axis >= dims.length) {
            throw new IllegalArgumentException("the axis is " + axis + "; give one from 0 to " + (dims.length - 1));
        }
        int[] coordinates = coordinates(rank);
        long place = (long) coordinates[axis] + by;
        coordinates[axis] = periodic[axis] ? Math.floorMod(place, dims[axis]) : Math.clamp(place, -1, dims[axis]);
        return rank(coordinates);
    }

    /**
     * {@return a rank's part of an array of {@code shape}} Each axis is cut among the ranks along it as {@link
     * Blocks#even} cuts, so lower ranks get the remainder, and a part is empty if there are more ranks than elements.
     * Axes beyond the grid's are whole.
     *
     * @throws IllegalArgumentException if {@code shape} has fewer axes than the grid, or {@link Box#of} refuses it
     */
    public Box box(int rank, long... shape) {
        if (shape == null || shape.length < dims.length) {
            throw new IllegalArgumentException("shape is " + Arrays.toString(shape)
                    + "; give a length for each of the grid's " + dims.length + " axes");
        }
        Box.checkShape(shape);
        int[] place = coordinates(rank);
        long[] from = new long[shape.length];
        long[] extent = shape.clone();
        for (int axis = 0; axis < dims.length; axis++) {
            long each = shape[axis] / dims[axis];
            long remainder = shape[axis] % dims[axis];
            from[axis] = place[axis] * each + Math.min(place[axis], remainder);
            extent[axis] = each + (place[axis] < remainder ? 1 : 0);
        }
        return Box.of(shape, from, extent);
    }

    /** {@return whether {@code other} has the same axes} */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid that && Arrays.equals(dims, that.dims) && Arrays.equals(periodic, that.periodic);
    }

    /** {@return a hash of the axes} */
    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(dims) + Arrays.hashCode(periodic);
    }

    /** {@return the axes} */
    @Override
    public String toString() {
        return "Grid[dims " + Arrays.toString(dims) + ", periodic " + Arrays.toString(periodic) + "]";
    }

    /** Fills the rest of {@code factors} in falling order, each as small as leaves a way to finish. */
    private static boolean factorise(int product, int[] factors, int next, int largest) {
        if (product == 1 || next == factors.length) {
            Arrays.fill(factors, next, factors.length, 1);
            return product == 1;
        }
        SortedSet<Integer> divisors = new TreeSet<>();
        for (int small = 1; small <= product / small; small++) {
            if (product % small == 0) {
                divisors.addAll(List.of(small, product / small));
            }
        }
        for (int divisor : divisors.tailSet(2)) {
            factors[next] = divisor;
            if (divisor <= largest && factorise(product / divisor, factors, next + 1, divisor)) {
                return true;
            }
        }
        return false;
    }
}
