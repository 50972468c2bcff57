package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.api.Config;
import io.jccl.api.Plan;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.launched.RunPlans;
import io.jccl.support.Jobs;
import io.jccl.support.Mpirun;
import io.jccl.support.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real plans, from outside the repository. */
@Tag("slow")
class PlanCorpusTest {
    @Test
    void everyPlanGetsItsVerdict() throws IOException {
        Path corpus = Plans.corpus();
        List<String[]> rows = Files.readAllLines(corpus.resolve("expected.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .toList();
        assertThat(rows).isNotEmpty().allSatisfy(row -> {
            Throwable refusal = catchThrowable(() -> Plan.load(corpus.resolve(row[0])));
            assertThat(refusal == null ? row[0] + ": ok" : refusal.getMessage()).contains(row[0] + ": " + row[2]);
        });
    }

    @Test
    void everyValidPlanGivesTheRightNumbers() throws IOException {
        int run = 0;
        for (Path file : Plans.filesIn(Plans.corpus().resolve("valid"))) {
            Plan plan = Plan.load(file);
            Config config = Jobs.DEADLINE
                    .with("shm", ++run % 2 == 0 ? "on" : "off")
                    .with("chunk", run % 3 == 0 ? "1000" : "auto");
            Jccl.runInThreads(
                    plan.ranks(),
                    config,
                    world -> Plans.check(world, plan, plan.name().hashCode()));
        }
        assertThat(run).isPositive();
    }

    @Test
    void everyMscclAlgorithmGivesTheRightNumbers() throws IOException {
        Path folder = Plans.corpus().resolve("xml");
        assumeTrue(Files.isDirectory(folder), "skipped: the corpus has no xml folder");
        assertThat(ProvedPlan.loadAll(folder))
                .allSatisfy(plan -> Jobs.run(plan.ranks(), world -> Plans.check(world, plan, 1)));
    }

    @ParameterizedTest
    @CsvSource({"2,on", "4,off"})
    void plansRunUnderMpirun(int ranks, String shm) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(ranks)
                .env("JCCL_SHM", shm)
                .quickStart()
                .run(
                        RunPlans.class,
                        Plans.OWN.toString(),
                        Plans.corpus().resolve("valid").toString());
        assertThat(outcome.assertSucceeded().lines("ran ")).hasSizeGreaterThan(10 * ranks);
    }
}
