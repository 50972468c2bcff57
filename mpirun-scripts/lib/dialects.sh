# shellcheck shell=bash
# What differs between programs for the two packages named mpi: Open MPI's, and that of mpiJava 1.2 and MPJ Express.
# shellcheck disable=SC2154,SC2034  # Variables are shared with java.sh and jccl.

# MPJ Express gives main three words first: the rank, the size and a device. lib/rank fills in the first two.
add_mpj_words() {
  local main_words=1
  [[ ${program_words[0]:-} != -m && ${program_words[0]:-} != --module ]] || main_words=2
  program_words=("${program_words[@]:0:main_words}" '%JCCL_RANK%' '%JCCL_SIZE%' jccldev "${program_words[@]:main_words}")
}

# Prints the main class from the first folder or jar of class_path that has it.
print_main_class() {
  local entry entries file=${program_words[0]//.//}.class
  IFS=: read -r -a entries <<<"$class_path"
  for entry in "${entries[@]}"; do
    if [[ -f $entry ]]; then
      unzip -p -- "$entry" "$file" 2>/dev/null && return
    else
      cat -- "${entry:-.}/$file" 2>/dev/null && return
    fi
  done
}

# Prints run-mpi or run-mpj if the source file or main class shows which it needs. A program of the wrong dialect mostly
# gets as far as MPI.Init, after which the package itself says so. This is for those that would not compile or load.
print_command_needed() {
  local main=${program_words[0]:--} code
  if [[ $main == *.java && -f $main ]]; then
    code=$(tr -d '[:space:]\0' <"$main")
    case $code in
      *COMM_WORLD.Rank\(\)* | *COMM_WORLD.Size\(\)*) [[ $code == *COMM_WORLD.get[RS]* ]] || echo run-mpj ;;
      *COMM_WORLD.getRank\(\)* | *COMM_WORLD.getSize\(\)*) echo run-mpi ;;
      *MPI.Init*.Rank\(\)*) echo run-mpj ;;
      *MPI.Init*.getRank\(\)*) echo run-mpi ;;
    esac
  elif [[ $main != -* ]]; then
    code=$(print_main_class | LC_ALL=C tr -c '[:alnum:]_/' ' ') || true
    if [[ $code =~ [\ L]mpi/(User_function|Cartcomm|Graphcomm)\  ]]; then
      echo run-mpj
    elif [[ $code =~ [\ L]mpi/(UserFunction|CartComm|GraphComm|Struct)\  ]]; then
      echo run-mpi
    fi
  fi
}

# refuse_other_dialect COMMAND. A program for mpi.jar may also use the real one, under run.
refuse_other_dialect() {
  case $1:$(print_command_needed) in
    run:run-mpj | run-mpi:run-mpj)
      usage_error "${program_words[0]} is written for mpiJava 1.2 or MPJ Express. Start it with jccl run-mpj."
      ;;
    run-mpj:run-mpi) usage_error "${program_words[0]} is written for Open MPI's mpi.jar. Start it with jccl run-mpi." ;;
  esac
}
