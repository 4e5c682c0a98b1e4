here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$here/.porter_modules
[[ -w $here ]] || work=$PWD/.porter_modules
compiler=() arguments=() added=() sources=() offload_flags=() other_flags=()
is_for_gpu='' links=yes

make_folder() { mkdir -p "$work/$1" && echo '*' >"$work/.gitignore" || exit; }

# Only NVIDIA's compiler knows the suffix .cuf, so the others get a link with Fortran's own.
plain_name_for() {
  local folder name suffix=f90
  folder=$(cd "$(dirname "$1")" && pwd) || exit
  name=sources/$(cksum <<<"$folder" | cut -d' ' -f1)
  make_folder "$name"
  [[ $1 == *.CUF ]] && suffix=F90
  plain=$work/$name/$(basename "${1%.*}").$suffix
  [[ -L $plain ]] || ln -s "$folder/${1##*/}" "$plain" 2>/dev/null
  added+=("-I$folder")
}

read_command() {
  local word plain has_cuf='' has_openmp=''
  while (($#)) && [[ $1 != -* && ! $1 =~ \.([fF][0-9]*|for|FOR|ftn|cuf|CUF|o|a|so)$ ]]; do
    compiler+=("$1")
    shift
  done
  for word; do
    case $word in
      *.cuf | *.CUF)
        has_cuf=yes
        sources+=("$word")
        plain_name_for "$word"
        word=$plain
        ;;
      porter_cuda.f90 | porter_hipfort.f90 | */porter_cuda.f90 | */porter_hipfort.f90) # a wildcard found it
        make_folder empty
        plain=$work/empty/${word##*/}
        [[ -s $plain ]] || printf 'module %s_elsewhere\nend module\n' "$(basename "$word" .f90)" >"$plain"
        word=$plain
        ;;
      -c | -E | -S | -M | -fsyntax-only) links='' ;;
      -fopenmp | -homp | -mp) has_openmp=yes offload_flags+=("$word") ;;
      -mp=gpu* | --offload-arch=* | -fopenmp-targets=*) has_openmp=yes is_for_gpu=yes offload_flags+=("$word") ;;
      -D_CUDA | -DPORTER_OFFLOAD | -lhip*) is_for_gpu=yes ;;
      -fopenmp-version=* | -fPIC | -fpic | -nogpulib | -mcmodel=* | -fdefault-* | -[ri]8 | -sreal64 | -sinteger64)
        other_flags+=("$word")
        ;;
      *.[fF] | *.[fF][0-9][0-9]) sources+=("$word") ;;
    esac
    arguments+=("$word")
  done
  [[ $has_openmp && ${CRAY_ACCEL_TARGET:-} ]] && is_for_gpu=yes
  # The suffix alone switched CUDA Fortran on.
  if [[ $has_cuf && ! ($is_for_gpu && $has_openmp) ]]; then
    is_for_gpu=yes
    read -ra offload_flags <<<"${OFFLOAD_FLAGS:?name the flags for OpenMP offload}"
    added+=("${offload_flags[@]}" -D_CUDA)
  fi
}

# compile_module FILE FLAGS...: once for each compiler and version of the file, however many commands run at a time.
compile_module() {
  local source=$here/$1 folder draft
  shift
  folder=$work/$({ echo "${compiler[*]} $*" && printf '%s\n' "${offload_flags[@]}" | sort -u && cat "$source"; } | cksum | cut -d' ' -f1)
  if [[ ! -d $folder ]]; then
    make_folder .
    draft=$(mktemp -d "$work/draft.XXXXXX") || exit
    # The compiler may be named by a path from here.
    (program=("${compiler[@]}") && [[ ${program[0]} == [^/]*/* ]] && program[0]=$PWD/${program[0]}
      cd "$draft" && "${program[@]}" "${offload_flags[@]}" "${other_flags[@]}" "$@" -c "$source" -o modules.o &&
        ar rcs libmodules.a modules.o && chmod go+rx .) || { rm -rf "$draft"; exit 1; }
    mv -T "$draft" "$folder" 2>/dev/null || rm -rf "$draft"
  fi
  added+=("-I$folder")
  [[ $links ]] && added+=("$folder/libmodules.a")
}

add_cuda_module() {
  [[ -f $here/porter_cuda.f90 ]] || return
  compile_module porter_cuda.f90
  [[ $links ]] && added+=(-ldl)
}

add_hipfort_modules() {
  [[ -f $here/porter_hipfort.f90 ]] || return
  local rocm=${ROCM_PATH:-/opt/rocm} platform=amdgcn pair
  local hipfort=${HIPFORT_PATH:-$rocm}
  [[ ${HIP_PLATFORM:-} == nvidia ]] && platform=nvptx
  if [[ ! -d $hipfort/include/hipfort/$platform ]]; then
    # A program of this tree that calls no library goes on without.
    ((${#sources[@]})) && grep -qisE 'use +porter_(cublas|cufft|curand|nvtx)' "${sources[@]}" || return
    echo "porter_fortran.sh: error: there is no hipfort in $hipfort; set HIPFORT_PATH" >&2
    exit 1
  fi
  compile_module porter_hipfort.f90 "-I$hipfort/include/hipfort/$platform"
  added+=("-I$hipfort/include/hipfort/$platform")
  [[ $links ]] || return
  added+=("-L$hipfort/lib" "-lhipfort-$platform")
  [[ $platform == amdgcn ]] || return
  added+=("-L$rocm/lib" "-Wl,-rpath,$rocm/lib,--allow-shlib-undefined")
  for pair in cublas:hipblas cufft:hipfft curand:hiprand nvtx:roctx64; do
    grep -q "^module porter_${pair%:*}" "$here/porter_hipfort.f90" && added+=("-l${pair#*:}")
  done
  added+=(-lamdhip64)
}
