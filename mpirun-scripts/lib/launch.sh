# shellcheck shell=bash
# Builds the launcher's command line and environment.
# shellcheck disable=SC2154,SC2034  # Variables are shared with common.sh and jccl.

# split_arguments COMMAND ARG...: sets launcher_options (before the first --) and arguments (after it).
split_arguments() {
  local command=$1 index
  shift
  launcher_options=() arguments=("$@")
  for ((index = 1; index <= $#; index++)); do
    if [[ ${!index} == -- ]]; then
      launcher_options=("${@:1:index-1}") arguments=("${@:index+1}")
      break
    fi
  done
  if ((index > $#)); then
    # For bench, -n counts iterations.
    case $command:${1:-} in
      *:-np | *:--np | *:--mca | *:--host | *:--hostfile | *:--map-by | *:--bind-to | run:-n)
        usage_error "$1 is an option of mpirun, so -- must follow: jccl $command -np 4 -- ARGS"
        ;;
    esac
  elif [[ ${launcher_options[0]:--} != -* ]]; then
    usage_error "what stands before -- goes to mpirun, and '$1' is not an option. Try: jccl $command -np 2 -- $1 ..."
  fi
  ((${#launcher_options[@]})) || launcher_options=(-n 2)
}

require_launcher() {
  find_launcher ||
    die_for_lack_of "no mpirun on PATH" "add an MPI's bin folder to PATH or set JCCL_MPIRUN to a launcher"
}

# False where a host list or a batch system decides how many ranks fit.
ranks_outnumber_cores() {
  local given=" ${launcher_options[*]} " hosts=' -(H|-?host|-?hostfile|-?machinefile)[ =]' cores ranks
  [[ ! $given =~ $hosts && -z ${SLURM_JOB_ID:-}${PBS_JOBID:-}${LSB_JOBID:-} ]] || return 1
  [[ $given =~ \ --?(np|n|c|N)[\ =]([1-9][0-9]*) ]] || return 1
  ranks=${BASH_REMATCH[2]}
  # Open MPI counts cores, not hardware threads.
  cores=$(sort -u /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list 2>/dev/null | wc -l) || true
  ((ranks > cores || ranks > $(env -u OMP_NUM_THREADS nproc)))
}

# Open MPI refuses root, and more ranks than cores, unless told. MPICH needs neither.
permit_root_and_oversubscription() {
  [[ -n $openmpi_version ]] || return 0
  if ((EUID == 0)); then
    export OMPI_ALLOW_RUN_AS_ROOT=${OMPI_ALLOW_RUN_AS_ROOT-1}
    export OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=${OMPI_ALLOW_RUN_AS_ROOT_CONFIRM-1}
  fi
  # Open MPI takes a second opinion on this as an error, so keep out if the user has given one.
  local chosen="${launcher_options[*]} ${!OMPI_MCA_rmaps_*} ${OMPI_MCA_rmaps_base_mapping_policy:-}"
  [[ ${chosen,,} != *oversubscribe* ]] || return 0
  if ((${openmpi_version%%.*} < 5)); then
    export OMPI_MCA_rmaps_base_oversubscribe=1
  elif ranks_outnumber_cores; then
    # Only then, because Open MPI 5 stops binding ranks to cores once this is merely allowed.
    export PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy-:oversubscribe}
  fi
}

# build_launch_command WORD...: sets launch_command, which runs the words on every rank. See lib/rank for the wrapping.
build_launch_command() {
  permit_root_and_oversubscription
  # UCX and PSM would otherwise take over SIGSEGV, which the JVM needs for itself.
  launch_command=("$launcher" "${launcher_options[@]}" /bin/sh "$scripts/rank"
    "e[UCX_ERROR_SIGNALS=${UCX_ERROR_SIGNALS:-}]" 'e[IPATH_NO_BACKTRACE=1]' 'e[HFI_NO_BACKTRACE=1]')
  local name word
  for name in "${!JCCL_@}"; do
    launch_command+=("e[$name=${!name}]")
  done
  for word; do
    launch_command+=("a[$word]")
  done
}

# Runs launch_command and exits with 0, 2 for wrong usage, or 1 for every other way that a job can end.
launch_with_plain_status() {
  local job status=0
  # In the background, because bash holds a signal back until its foreground command ends.
  "${launch_command[@]}" <&0 &
  job=$!
  trap 'kill -TERM "$job" 2>/dev/null && wait "$job" || true; exit 1' INT TERM HUP
  wait "$job" || status=$?
  exit $((status == 0 || status == 2 ? status : 1))
}
