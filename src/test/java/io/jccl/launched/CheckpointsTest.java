package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.array.Npy;
import io.jccl.support.Mpirun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CheckpointsTest {
    @TempDir
    Path folder;

    @Test
    void aFullDiskFailsEveryRankAndLeavesTheOldFile() throws Exception {
        // The small disk is mounted where only this launch sees it.
        String mount = "mount -t tmpfs -o size=6m tmpfs \"$0\"";
        List<String> probe = List.of("unshare", "--mount", "sh", "-c", mount, folder.toString());
        assumeTrue(Mpirun.ranks(1).exec(probe).finish().status() == 0, "mounting needs root");

        Mpirun.Outcome outcome = Mpirun.ranks(2)
                .quickStart()
                .under("unshare", "--mount", "sh", "-c", mount + " && exec \"$@\"", folder.toString())
                .run(Checkpoints.class, "full", folder.toString())
                .assertSucceeded();
        assertThat(outcome.lines("refused ")).hasSize(2).allMatch(line -> line.contains("No space left"));
        assertThat(outcome.lines("kept ")).hasSize(2).containsOnly("kept 8 rows, sum 3072, in [a.npy]");
    }

    @Test
    void aKilledRankLeavesTheOldFileAndTheNextSaveClearsUp() throws Exception {
        Mpirun.Outcome killed = Mpirun.ranks(2).quickStart().run(Checkpoints.class, "killed", folder.toString());
        assertThat(killed.status()).isNotZero();
        assertThat(Npy.shape(folder.resolve("a.npy"))).containsExactly(8, 2048);
        assertThat(folder.toFile().list()).hasSize(2);

        Mpirun.Outcome next = Mpirun.ranks(2).quickStart().run(Checkpoints.class, "4", folder.toString());
        assertThat(next.assertSucceeded().lines("kept ")).containsOnly("kept 4 rows, sum 3072, in [a.npy]");
    }

    @Test
    void aFileMayExceedTwoGibibytes() throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(2).run(Checkpoints.class, "140000", folder.toString());
        assertThat(outcome.assertSucceeded().lines("kept ")).containsOnly("kept 140000 rows, sum 3072, in [a.npy]");
        assertThat(Files.size(folder.resolve("a.npy"))).isEqualTo(128 + 140_000L * 2048 * 8);
    }
}
