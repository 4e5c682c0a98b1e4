# porter: needs nvhpc/flags
script=$(readlink -f "${BASH_SOURCE[0]}")

is_on_amd() {
  local rocm=${ROCM_PATH:-/opt/rocm}
  if [[ ${HIP_PLATFORM:-} ]]; then [[ $HIP_PLATFORM != nvidia ]]
  else [[ ${CRAY_ACCEL_TARGET:-} == amd* || -x $rocm/bin/amdclang ]] || command -v amdclang >/dev/null
  fi
}

# Sets `folder`, which holds a program for each name.
lay_out() {
  folder=${script%/*}/.porter_toolkit/nvhpc
  local name names=(nvc nvc++ nvfortran pgcc pgc++ pgCC pgf77 pgf90 pgf95 pgfortran)
  [[ $1 == --mpi && ${CRAYPE_VERSION:-} ]] && folder+=-cray names+=(mpicc mpicxx mpic++ mpif77 mpif90 mpifort)
  mkdir -p "$folder" && echo '*' >"${folder%/*}/.gitignore" || exit
  for name in "${names[@]}"; do
    [[ -x $folder/$name ]] && continue
    printf '#!/bin/bash\nexec bash "$(dirname "$0")/../../%s" %s "$@"\n' "${script##*/}" "$name" >"$folder/$name"
    chmod +x "$folder/$name"
  done
}

print_environment() {
  is_on_amd || return 0
  lay_out "$1"
  printf 'export PATH=%q:"$PATH" OFFLOAD_ARCH=%q\n' "$folder" "$OFFLOAD_ARCH"
  [[ $1 == --mpi ]] || return 0
  echo 'export OMPI_CC=nvc OMPI_CXX=nvc++ OMPI_FC=nvfortran MPICH_CC=nvc MPICH_CXX=nvc++ MPICH_FC=nvfortran'
}

# Sets `form` for one flag, which may be two words.
amd_form() {
  local row
  for row in "${!patterns[@]}"; do
    [[ $1 =~ ^(${patterns[row]})$ ]] || continue
    form=${for_amd[row]}
    [[ ${PE_ENV:-} == CRAY && ${for_cray[row]} != = ]] && form=${for_cray[row]}
    [[ $form == '?' ]] && form='' && echo "porter_nvhpc.sh: warning: $1 has no AMD form, and is left out" >&2
    return 0
  done
  return 1
}

run_compiler() {
  local compiler=() words=() form cray=${CRAYPE_VERSION:+yes} links='' stops=''
  case $1 in
    *fort* | *f[0-9][0-9])
      read -ra compiler <<<"${OFFLOAD_FC:-$([[ $cray ]] && echo ftn || echo amdflang)}"
      [[ -f ${script%/*}/porter_fortran.sh ]] && compiler=(bash "${script%/*}/porter_fortran.sh" "${compiler[@]}")
      ;;
    *++ | *CC | *cxx) read -ra compiler <<<"${OFFLOAD_CXX:-$([[ $cray ]] && echo CC || echo amdclang++)} $cxx_leniency" ;;
    *) read -ra compiler <<<"${OFFLOAD_CC:-$([[ $cray ]] && echo cc || echo amdclang)} $c_leniency" ;;
  esac
  shift
  # Cray's wrappers take the GPU from the craype-accel module.
  [[ ${CRAY_ACCEL_TARGET:-} ]] && offload=-fopenmp || offload+=" --offload-arch=$OFFLOAD_ARCH"
  while (($#)); do
    [[ $1 == -[cEMS] ]] && stops=yes
    [[ $1 == -* ]] || links=yes
    [[ $1 == *.a && ! $cray ]] && words+=($repeated_archives)
    if [[ $1 =~ ^-l(cuda|cudart|nvToolsExt)$ && ! ${PORTER_CUDA:-} ]]; then
      : # linked out of habit: where sources call them, the script also finds the stand-in for CUDA's toolkit
    elif [[ $1 == -* ]] && { amd_form "$1" || { amd_form "$1 ${2-}" && shift; }; }; then
      words+=(${form//\{offload\}/$offload})
    else
      words+=("$1")
    fi
    shift
  done
  [[ $links && ! $stops ]] && words+=(-lm) # NVHPC links it by itself
  [[ $links && ! $stops && ${PORTER_CUDA:-} ]] && words+=(${HIP_LDFLAGS:-} -lamdhip64) # and the runtime too
  # The compiler may be one of MPI's wrappers, which must not lead back here.
  unset OMPI_{CC,CXX,FC} MPICH_{CC,CXX,FC}
  PATH=${PATH//"${script%/*}/.porter_toolkit/nvhpc-cray:"/}:${ROCM_PATH:-/opt/rocm}/bin OFFLOAD_FLAGS=$offload exec "${compiler[@]}" "${words[@]}"
}
