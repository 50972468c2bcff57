# shellcheck shell=bash
# What set-up and the launcher share: where things are, and how to recognise a JDK and an MPI.
# shellcheck disable=SC2034  # The variables are read by the scripts that source this file.

local_dir=${root:?}/native-config/local
mpi_jar=$local_dir/mpi.jar
record=$local_dir/found.sh
jdk_needed=25

say() {
  printf '%s: %s\n' "${script_name:?}" "$*" >&2
}

die() {
  say "$@"
  exit 1
}

usage_error() {
  say "$@"
  exit 2
}

have() {
  type -P -- "$1" >/dev/null
}

# Sets the found_* variables to what set-up recorded, or to nothing if it has not run.
load_record() {
  found_jdk='' found_maven='' found_launcher='' found_openmpi_version='' found_jni_dir=''
  if [[ -f $record ]]; then
    # shellcheck source=/dev/null
    source "$record"
  fi
}

# Reads the version from the release file, which saves starting a JVM.
is_usable_jdk() {
  [[ -n $1 && -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] &&
    [[ $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= jdk_needed))
}

# Prints the home of the java on PATH.
jdk_on_path() {
  local java
  java=$(type -P java) || return 0
  java=$(readlink -f -- "$java")
  if [[ -r ${java%/bin/java}/release ]]; then
    printf '%s\n' "${java%/bin/java}"
  else
    # A version manager's shim: only the JVM behind it knows where it lives.
    "$java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p' || true
  fi
}

# Prints the home of the first JDK that is new enough.
find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" "$(jdk_on_path)" "$found_jdk" /usr/lib/jvm/* "$local_dir/jdk"; do
    if is_usable_jdk "$home"; then
      (CDPATH='' cd -- "$home" && pwd)
      return
    fi
  done
  return 1
}

find_maven() {
  type -P mvn || { [[ -x $found_maven ]] && printf '%s\n' "$found_maven"; }
}

# Sets launcher to a path, and openmpi_version if that belongs to Open MPI. Fails if there is no launcher.
find_launcher() {
  launcher='' openmpi_version=''
  if [[ -n ${JCCL_MPIRUN:-} ]]; then
    launcher=$(type -P -- "$JCCL_MPIRUN") ||
      die "JCCL_MPIRUN is '$JCCL_MPIRUN', which is not a program. Set it to a launcher's name or path, without options."
  elif ! launcher=$(type -P mpirun); then
    [[ -x $found_launcher ]] || return 1
    launcher=$found_launcher
  fi
  [[ $launcher == /* ]] || launcher=$PWD/$launcher
  # Open MPI 4 calls itself OpenRTE when it is started as mpiexec.
  local banner='\((Open MPI|OpenRTE)\) ([0-9][[:alnum:].]*)'
  if [[ $("$launcher" --version 2>/dev/null </dev/null) =~ $banner ]]; then
    openmpi_version=${BASH_REMATCH[2]}
  fi
}

# Prints the ompi_info of the launcher's own installation.
find_ompi_info() {
  local path
  for path in "$(readlink -f -- "$launcher")" "$launcher"; do
    if [[ -x ${path%/*}/ompi_info ]]; then
      printf '%s\n' "${path%/*}/ompi_info"
      return
    fi
  done
  return 1
}

# mpi.jar and its JNI library work only with the Open MPI that they were built for.
mpi_jar_fits_launcher() {
  [[ -f $mpi_jar && -f $found_jni_dir/libmpi_java.so ]] || return 1
  [[ -n $openmpi_version && $openmpi_version == "$found_openmpi_version" ]] || return 1
  # A launcher with no ompi_info beside it is a wrapper script, not a second installation.
  [[ $launcher -ef $found_launcher ]] || ! find_ompi_info >/dev/null
}
