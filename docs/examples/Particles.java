import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Particles drift round a ring of cells, and move to whichever rank owns their cell. No rank knows how many will come. */
public class Particles {
    static final int CELLS = 1000;
    static final int STEPS = 20;

    public record Particle(int id, int cell, int speed) {}

    public record Batch(List<Particle> particles) {}

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks cells = Blocks.even(CELLS, world.size());
            Values<Batch> batches = world.values(Codec.json(Batch.class));
            List<Particle> own = new ArrayList<>();
            for (int cell = 0; cell < CELLS; cell++) {
                if (cells.owner(cell) == world.rank()) {
                    own.add(new Particle(cell, cell, cell % 41 - 20));
                }
            }
            for (int step = 0; step < STEPS; step++) {
                List<Particle> staying = new ArrayList<>();
                Map<Integer, Batch> leaving = new HashMap<>();
                for (Particle particle : own) {
                    int cell = Math.floorMod(particle.cell() + particle.speed(), CELLS);
                    List<Particle> home = cells.owner(cell) == world.rank()
                            ? staying
                            : leaving.computeIfAbsent(cells.owner(cell), _ -> new Batch(new ArrayList<>()))
                                    .particles();
                    home.add(new Particle(particle.id(), cell, particle.speed()));
                }
                batches.exchange(leaving).values().forEach(batch -> staying.addAll(batch.particles()));
                own = staying;
            }
            long sum = own.stream()
                    .mapToLong(particle -> (long) particle.id() * particle.cell() * (world.rank() + 1))
                    .sum();
            long checksum = world.allReduce(sum, ReduceOp.SUM);
            if (world.rank() == 0) {
                System.out.println("checksum " + checksum);
            }
        }
    }
}
