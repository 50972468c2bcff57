#!/bin/bash
#SBATCH --job-name=jccl
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=2
#SBATCH --time=00:15:00

# Submit from the top of a built checkout: sbatch mpirun-scripts/slurm-example.sbatch
# The checkout and the JDK must have the same paths on every node.
set -euo pipefail

# Load your site's JDK 25 and MPI here, for example: module load java/25 openmpi

# Slurm runs a copy of this file, so its own path does not lead to the checkout.
jccl=$SLURM_SUBMIT_DIR/mpirun-scripts/jccl
# mpirun takes the hosts from the allocation. A second core leaves room for each JVM's compiler and collector.
ranks=(-np "$SLURM_NTASKS" --map-by "slot:PE=$SLURM_CPUS_PER_TASK")

# A lost node then ends the job with a message, before it has used up the allocation.
export JCCL_TIMEOUT=5m

"$jccl" doctor "${ranks[@]}" --
"$jccl" bench "${ranks[@]}" -- allreduce --compare
"$jccl" run "${ranks[@]}" -- docs/examples/Hello.java
