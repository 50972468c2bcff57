package io.jccl.internal.bench.reproduce;

import io.jccl.internal.bench.reproduce.SavedRuns.Reports;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Writes the tables and plots. Its arguments are the results' folder, and then the names of the cases. */
public final class Summary {
    private static final Color BLUE = new Color(0x0072b2);
    private static final Color GREEN = new Color(0x009e73);
    private static final Color ORANGE = new Color(0xd55e00);

    private Summary() {}

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        SavedRuns results = new SavedRuns(folder.resolve("runs"));
        String tables = Tables.of(results, List.of(args).subList(1, args.length));
        Files.writeString(folder.resolve("summary.md"), tables);
        System.out.print(tables);
        for (String test : List.of("allreduce", "alltoall")) {
            draw(results, test, folder);
        }
    }

    private static void draw(SavedRuns results, String test, Path folder) throws IOException {
        Reports defaults = results.reports(test + "-default");
        Reports heap = results.reports(test + "-heap");
        Reports shared = results.reports(test + "-shared");
        if (defaults.runs().isEmpty()) {
            return;
        }
        Plot latency = new Plot();
        Plot bandwidth = new Plot();
        Plot speedUp = new Plot();
        record Line(String name, Color color, Reports reports, boolean mpi) {}
        for (Line line : List.of(
                new Line("jccl", BLUE, defaults, false),
                new Line("jccl, float[]", ORANGE, heap, false),
                new Line("jccl, allocate", GREEN, shared, false),
                new Line("MPI", Color.BLACK, defaults, true),
                new Line("MPI, float[]", Color.GRAY, heap, true))) {
            IntToDoubleFunction micros = size -> line.reports().atSize(size, line.mpi() ? "mpi/time_us" : "time_us");
            latency.add(line.name(), line.color(), micros);
            bandwidth.add(
                    line.name(),
                    line.color(),
                    size -> (double) PublishedSize.ALL.get(size).bytes() / micros.applyAsDouble(size) / 1e3);
            if (!line.mpi()) {
                speedUp.add(line.name(), line.color(), size -> line.reports().atSize(size, "mpi/ratio"));
            }
        }
        bandwidth.add("memcpy", new Color(0xcc79a7), results::memcpyGbPerS);
        speedUp.add("MPI on the same memory", Color.BLACK, _ -> 1);
        latency.save(folder.resolve(test + "-latency.png"), test + " latency, 2 ranks", "µs for one call");
        bandwidth.save(folder.resolve(test + "-bandwidth.png"), test + " bandwidth, 2 ranks", "size / time, GB/s");
        speedUp.save(folder.resolve(test + "-speedup.png"), test + " speed-up, 2 ranks", "MPI's time / jccl's");
    }
}
