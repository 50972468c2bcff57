package io.jccl.internal.plan.parse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Reads an algorithm in MSCCL's XML, the format in which RCCL and Azure ship theirs. */
public final class MscclReader {
    private MscclReader() {}

    public static boolean takes(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).endsWith(".xml");
    }

    /** Returns the plan out of place, in place, or both ways in that order, as the file allows. */
    public static List<PlanFile> read(Path file, Speller speller) {
        Node top = Xml.read(file, "algo", speller);
        int ranks = top.get("ngpus").integer(1, Limits.RANKS);
        Node coll = top.get("coll");
        Goal goal = Goal.named(coll.text());
        List<Node> gpus = byId(top.itemsOf("gpu"), ranks);
        if (gpus.size() != ranks) {
            throw top.get("ngpus").fault("is " + ranks + ", but there are " + gpus.size() + " gpu elements");
        }
        // An in-place file gives 0 chunks for the buffer that lies inside the other,
        // so derive both counts from nchunksperloop.
        Node perLoop = top.get("nchunksperloop");
        int chunks = perLoop.integer(1, Limits.CHUNKS);
        int inputChunks = goal == Goal.ALL_GATHER ? chunks / ranks : chunks;
        int outputChunks = goal == Goal.REDUCE_SCATTER ? chunks / ranks : chunks;
        if (goal == Goal.NONE) {
            inputChunks = most(gpus, "i_chunks");
            outputChunks = most(gpus, "o_chunks");
        } else if (goal.objectionTo(inputChunks, outputChunks, ranks) != null) {
            throw perLoop.fault("is " + chunks + ", but must be a multiple of the " + ranks + " ranks");
        }
        List<List<List<PlanOp>>> blocksByRank = new MscclSteps(gpus, inputChunks, outputChunks).translate();
        long maxBytes = PlanReader.size(top.optional("maxbytes"), 0);
        List<PlanFile> plans = new ArrayList<>();
        for (boolean inPlace : placements(top)) {
            plans.add(new PlanFile(
                    top.get("name").text(),
                    coll.text(),
                    goal,
                    inPlace,
                    1,
                    PlanReader.size(top.optional("minbytes"), 0),
                    maxBytes == 0 ? Long.MAX_VALUE : maxBytes,
                    PlanFile.Scratch.PRIVATE,
                    inputChunks,
                    outputChunks,
                    blocksByRank));
        }
        if (!plans.getFirst().allowsSomeSize()) {
            throw top.fault("allows no message size: check minBytes, maxBytes and nchunksperloop");
        }
        return plans;
    }

    /** Elements in the order of their ids, which must be 0, 1, 2 and so on. */
    static List<Node> byId(List<Node> elements, int limit) {
        NavigableMap<Integer, Node> sorted = new TreeMap<>();
        for (Node element : elements) {
            if (sorted.put(element.get("id").integer(0, limit - 1), element) != null) {
                throw element.get("id").fault("is given to two elements; keep one");
            }
        }
        if (!sorted.isEmpty() && sorted.lastKey() >= sorted.size()) {
            throw sorted.lastEntry()
                    .getValue()
                    .get("id")
                    .fault("is " + sorted.lastKey() + ", but a lower id is missing");
        }
        return List.copyOf(sorted.values());
    }

    private static List<Boolean> placements(Node top) {
        boolean inPlace = top.get("inplace").isTrue();
        // Older files have only "inplace".
        Node separate = top.optional("outofplace");
        boolean outOfPlace = separate == null ? !inPlace : separate.isTrue();
        if (!inPlace && !outOfPlace) {
            throw top.fault("can never run: set inplace or outofplace to 1");
        }
        return inPlace && outOfPlace ? List.of(false, true) : List.of(inPlace);
    }

    private static int most(List<Node> gpus, String key) {
        return gpus.stream()
                .mapToInt(gpu -> gpu.get(key).integer(0, Limits.CHUNKS))
                .max()
                .orElseThrow();
    }
}
