# shellcheck shell=bash
# Installs what the machine lacks. It works out the whole list first, so that one run reports everything.
# shellcheck disable=SC2154  # Variables come from common.sh and setup.

packages=()
missing=()
conda=''

# True if the launcher came from a Debian package; prints that package's name.
launcher_package() {
  local owner
  have dpkg-query && owner=$(dpkg-query -S "$(readlink -f -- "$launcher")" 2>/dev/null) &&
    printf '%s\n' "${owner%%:*}"
}

# Debian's NumPy serves Debian's Python, which need not be the first on PATH.
have_numpy() {
  /usr/bin/python3 -c 'import numpy' 2>/dev/null || python3 -c 'import numpy' 2>/dev/null
}

# need WHAT PACKAGE...
need() {
  missing+=("$1")
  packages+=("${@:2}")
}

plan_jdk() {
  local tool package=openjdk-$jdk_needed-jdk-headless
  for tool in micromamba mamba conda; do
    if have "$tool"; then
      conda=$tool
      return
    fi
  done
  if have apt-cache && [[ $(LC_ALL=C apt-cache policy "$package" 2>/dev/null) == *'Candidate: '[0-9]* ]]; then
    need "JDK $jdk_needed" "$package"
  else
    return 1
  fi
}

plan_mpi() {
  if ! find_launcher; then
    need 'Open MPI (mpirun)' openmpi-bin libopenmpi-dev
  elif [[ -z $openmpi_version ]] || mpi_jar_fits_launcher || ! launcher_package >/dev/null; then
    return
  elif ! find_jni_dir >/dev/null && [[ $(dpkg-query -W -f '${Status}' libopenmpi-dev 2>&1) != *' installed' ]]; then
    need "Open MPI's libmpi_java.so" libopenmpi-dev
  fi
  have xz || need "xz, to unpack Open MPI's source" xz-utils
}

# Prints why apt is out of reach, if it is.
apt_obstacle() {
  if ! have apt-get; then
    echo "There is no apt-get here: install them with this system's package manager or load their modules."
  elif [[ $(id -u) != 0 ]] && ! have sudo; then
    echo "Installing needs root and there is no sudo: have root run 'apt-get install ${packages[*]}'."
  elif ! $may_install_packages; then
    echo "To have apt-get install ${packages[*]}, run $root/native-config/setup."
  fi
}

install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600)
  [[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
  # One unreachable repository fails the update, yet the others may have what we need.
  logged "${apt[@]}" update || true
  logged "${apt[@]}" install -y --no-install-recommends "${packages[@]}" ||
    die_with_log "apt-get failed. Run 'apt-get install ${packages[*]}' as root, then run this again."
}

install_jdk() {
  # A conda prefix cannot be moved, so the link, made last, is what marks it as complete.
  local prefix=$local_dir/conda
  rm -rf -- "$prefix" "$local_dir/jdk"
  if ! logged "$conda" create -y -q -p "$prefix" --override-channels -c conda-forge "openjdk=$jdk_needed" ||
    ! is_usable_jdk "$prefix/lib/jvm"; then
    rm -rf -- "$prefix"
    die_with_log "$conda could not install openjdk=$jdk_needed. Install a JDK $jdk_needed or newer and set JAVA_HOME."
  fi
  ln -s conda/lib/jvm "$local_dir/jdk"
}

install_missing() {
  local problems=() obstacle
  if ! find_jdk >/dev/null && ! plan_jdk; then
    problems+=("Missing: JDK $jdk_needed or newer. There is none in JAVA_HOME, on PATH or in /usr/lib/jvm. \
Set JAVA_HOME to one, or put micromamba, mamba or conda on PATH so that set-up can install conda-forge's.")
  fi
  find_maven >/dev/null || need 'Maven (mvn)' maven
  plan_mpi
  if $for_tests && ! have shellcheck; then
    need ShellCheck shellcheck
  fi
  if $for_tests && ! have_numpy; then
    need NumPy python3-numpy
  fi

  if ((${#packages[@]})); then
    obstacle=$(apt_obstacle)
    [[ -z $obstacle ]] || problems+=("Missing:$(printf ' %s;' "${missing[@]}" | sed 's/;$/./') $obstacle")
  fi
  if ((${#problems[@]})); then
    for obstacle in "${problems[@]}"; do say "$obstacle"; done
    exit 1
  fi

  [[ -z $conda ]] || say "will install JDK $jdk_needed from conda-forge, with $conda, under $local_dir"
  if ((${#packages[@]})); then
    say "will install with apt-get, as root: ${packages[*]}"
    install_packages
  fi
  [[ -z $conda ]] || install_jdk
}
