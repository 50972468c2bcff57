package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Grid;
import io.jccl.api.Span;
import io.jccl.api.Stencil;
import io.jccl.internal.operation.Label;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What one rank sends of its field, and where it puts what comes, in a block for each of its neighbours. */
final class Halo {
    /** A box has a neighbour in each of 3^axes directions. */
    private static final int MAX_BOX_AXES = 8;

    final int[] neighbours;
    final Span faces;
    final Blocks faceBlocks;
    final Span ghosts;
    final Blocks ghostBlocks;

    /** For each neighbour, a hash of the shapes of what is sent to it, and of what comes from it. */
    final long[] faceShapes;

    final long[] ghostShapes;

    /** A hash of what all ranks must agree on. Face sizes are left out, as only neighbours need to agree on those. */
    final long digest;

    Halo(Grid grid, int rank, int ranks, Span field, int[] shape, int width, Stencil stencil) {
        check(
                Arguments.present(grid, "grid"),
                ranks,
                field,
                Arguments.present(shape, "shape"),
                width,
                Arguments.present(stencil, "stencil"));
        int axes = grid.dims().length;
        Map<Integer, Long> sentShapes = new TreeMap<>();
        Map<Integer, Long> receivedShapes = new TreeMap<>();
        SortedMap<Integer, List<Span>> sent = new TreeMap<>();
        SortedMap<Integer, List<Span>> received = new TreeMap<>();
        // A face sent in one direction arrives from the opposite one,
        // so both ranks list their faces in the sender's order.
        for (int[] way : ways(axes, stencil)) {
            add(sent, neighbour(grid, rank, way, 1), box(field, shape, width, way, 1, false));
            add(received, neighbour(grid, rank, way, -1), box(field, shape, width, way, -1, true));
            addShape(sentShapes, neighbour(grid, rank, way, 1), extent(shape, width, way));
            addShape(receivedShapes, neighbour(grid, rank, way, -1), extent(shape, width, way));
        }
        faceShapes = sentShapes.values().stream().mapToLong(Long::longValue).toArray();
        ghostShapes =
                receivedShapes.values().stream().mapToLong(Long::longValue).toArray();
        neighbours = sent.keySet().stream().mapToInt(Integer::intValue).toArray();
        faces = joined(sent, field);
        faceBlocks = blocks(sent);
        ghosts = joined(received, field);
        ghostBlocks = blocks(received);
        digest = Label.of(grid + " " + width + " " + stencil).hash();
    }

    private static void check(Grid grid, int ranks, Span field, int[] shape, int width, Stencil stencil) {
        int axes = grid.dims().length;
        if (grid.ranks() != ranks) {
            throw new IllegalArgumentException("the grid has " + grid.ranks() + " ranks, but the communicator has "
                    + ranks + "; make it for " + ranks);
        } else if (shape.length < axes) {
            throw new IllegalArgumentException(
                    "shape has " + shape.length + " axes, but the grid has " + axes + "; give a length for each");
        } else if (stencil == Stencil.BOX && axes > MAX_BOX_AXES) {
            throw new IllegalArgumentException(
                    "the stencil BOX takes up to " + MAX_BOX_AXES + " axes, not " + axes + "; use STAR");
        } else if (width < 0) {
            throw new IllegalArgumentException(
                    "the width is " + width + "; give the number of ghost cells at each end of an axis");
        }
        for (int axis = 0; axis < axes; axis++) {
            if (shape[axis] < 3L * width) {
                throw new IllegalArgumentException(
                        "shape " + Arrays.toString(shape) + " is too small for the width " + width
                                + "; each axis needs that many ghost cells at both ends, and as many of its own between");
            }
        }
        // This refuses a shape that is not the field's.
        field.box(shape, new int[shape.length], shape);
    }

    /** The directions in which the stencil has neighbours, each as a step of -1, 0 or 1 along each axis. */
    private static List<int[]> ways(int axes, Stencil stencil) {
        List<int[]> ways = new ArrayList<>(List.of(new int[axes]));
        for (int axis = 0; axis < axes; axis++) {
            for (int[] way : List.copyOf(stencil == Stencil.BOX ? ways : ways.subList(0, 1))) {
                for (int step = -1; step <= 1; step += 2) {
                    ways.add(way.clone());
                    ways.getLast()[axis] = step;
                }
            }
        }
        return ways.subList(1, ways.size());
    }

    private static int neighbour(Grid grid, int rank, int[] way, int sign) {
        int[] coordinates = grid.coordinates(rank);
        Arrays.setAll(coordinates, axis -> coordinates[axis] + sign * way[axis]);
        return grid.rank(coordinates);
    }

    /** The cells at one side of the field: its ghosts there, or the own cells next to those. */
    private static Span box(Span field, int[] shape, int width, int[] way, int sign, boolean ghostly) {
        int[] from = new int[shape.length];

        int inset = ghostly ? 0 : width;
        for (int axis = 0; axis < way.length; axis++) {
            int step = sign * way[axis];
            from[axis] = step == 0 ? width : step < 0 ? inset : shape[axis] - width - inset;
        }
        return field.box(shape, from, extent(shape, width, way));
    }

    /** Axes beyond the grid's hold a cell's components, which go whole. */
    private static int[] extent(int[] shape, int width, int[] way) {
        int[] extent = shape.clone();
        for (int axis = 0; axis < way.length; axis++) {
            extent[axis] = way[axis] == 0 ? shape[axis] - 2 * width : width;
        }
        return extent;
    }

    /** With no ghost cells nothing moves, so any shapes will do. */
    private static void addShape(Map<Integer, Long> hashes, int neighbour, int[] extent) {
        if (neighbour != Communicator.NO_RANK) {
            String text = IntStream.of(extent).anyMatch(length -> length == 0) ? "" : Arrays.toString(extent);
            hashes.put(
                    neighbour,
                    31 * hashes.getOrDefault(neighbour, 0L) + Label.of(text).hash());
        }
    }

    private static void add(Map<Integer, List<Span>> boxes, int neighbour, Span box) {
        if (neighbour != Communicator.NO_RANK) {
            boxes.computeIfAbsent(neighbour, _ -> new ArrayList<>()).add(box);
        }
    }

    private static Span joined(Map<Integer, List<Span>> boxes, Span field) {
        return boxes.isEmpty()
                ? field.slice(0, 0)
                : Span.concat(boxes.values().stream().flatMap(List::stream).toList());
    }

    private static Blocks blocks(Map<Integer, List<Span>> boxes) {
        return Blocks.packed(boxes.values().stream()
                .mapToLong(own -> own.stream().mapToLong(Span::count).sum())
                .toArray());
    }
}
