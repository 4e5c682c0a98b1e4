# porter: needs nvcc/tables
# Reads nvcc's command line, and sorts its words by the steps that they are for.
shared=() hip=() host=() linking=() sources=() # `linking` keeps the order of files and libraries
mode=link output='' folder_for_output='' ccbin=${NVCC_CCBIN:-} standard='' all_are_cuda='' show='' pretend='' runs=''

read_arguments() {
  local word name value form words
  while (($#)); do
    word=$1 name=${1#-} value=''
    name=${name#-}
    shift
    [[ $word == -* ]] || { add_file "$word"; continue; }
    case $word in
      -[oIDULl] | -M[FTQ] | -include | -iquote | -idirafter) route "$word" "${1-}"; shift; continue ;;
      -Xarch_* | -mllvm | -Xclang | -Xoffload-linker) hip+=("$word" "${1-}"); shift; continue ;;
      -t[0-9]* | -xcu) value=${name:1} name=${name:0:1} ;;
      *=*) value=${name#*=} name=${name%%=*} ;;
      -Werror) if amd_form Werror "${1-}"; then value=$1; shift; fi ;;
      *) if takes_value "$name"; then value=${1-}; shift; fi ;;
    esac
    case $name in
      ccbin | compiler-bindir) ccbin=${value//[\"\']/} ;;
      Xcompiler | compiler-options) split_options "$value"; read_host_options "${words[@]}" ;;
      Xlinker | linker-options) split_options "${value//,/ }"; for word in "${words[@]}"; do linking+=(-Xlinker "$word"); done ;;
      optf | options-file) mapfile -t words < <(xargs printf '%s\n' <"$value"); read_arguments "${words[@]}" ;;
      odir | output-directory) folder_for_output=$value ;;
      x) [[ $value == c || $value == c++ ]] && host_language=$value; [[ $value == cu* || $value == hip ]] && all_are_cuda=yes ;;
      c | compile) mode=object ;;
      lib) mode=archive ;;
      dlink | device-link | emit-static-lib) mode=device-link ;;
      ptx | cubin | fatbin) mode=code-object suffix=$name ;;
      genco) mode=code-object suffix=co ;;
      run) runs=yes ;;
      v | verbose) show=yes ;;
      dryrun) show=yes pretend=yes ;;
      V | version) printf 'nvcc: a stand-in for AMD GPUs\nCuda compilation tools, release %s, V%s.0\n' "$cuda_version"{,}; exit ;;
      list-gpu-arch | arch-ls) echo "compute_$cuda_architecture"; exit ;;
      list-gpu-code | code-ls) echo "sm_$cuda_architecture"; exit ;;
      *)
        if ! amd_form "$name" "$value"; then route "$word"; continue; fi
        [[ $form == '?' ]] && fail "$word has no form for AMD GPUs"
        read -ra words <<<"$form"
        read_host_options "${words[@]//\{\}/"$value"}"
        ;;
    esac
  done
}

# nvcc splits such a value at commas, and the shell that it starts splits at spaces and takes off quotes.
split_options() {
  local word parts
  words=()
  while IFS= read -r word; do
    case $word in
      -W[lap],* | -D*,[^-]* | -f*=*,[^-]*) words+=("$word") ;;
      *) IFS=, read -ra parts <<<"$word"; for word in "${parts[@]}"; do [[ $word ]] && words+=("$word"); done ;;
    esac
  done < <(xargs printf '%s\n' <<<"$1")
}

read_host_options() {
  while (($#)); do
    case $1 in
      -Xarch_* | -Xclang) hip+=("$1" "${2-}"); shift ;;
      -[oIDULl] | -M[FTQ] | -include | -isystem | -Xlinker) route "$1" "${2-}"; shift ;;
      *) route "$1" ;;
    esac
    shift
  done
}

# Gives a flag of GCC's or clang's, with its value if that is a word of its own, to the steps that it is for.
route() {
  local flag=$1 parts part
  [[ $1 == -[oIDULl] ]] && flag=$1$2
  case $flag in
    -o*) output=${flag#-o} ;;
    -c) mode=object ;;
    -E | -M | -MM) mode=preprocess shared+=("$flag") ;;
    -S | -fsyntax-only) mode=object shared+=("$flag") ;;
    -std=*++*) standard=$flag ;;
    -std=*) c_standard=$flag ;;
    -I | -L) ;;
    -[IL]*)
      IFS=, read -ra parts <<<"${flag:2}"
      for part in "${parts[@]}"; do
        [[ -e $part/nvfunctional || -e $part/cuda/std/version && $part == */cccl || -e $part/libcudadevrt.a ]] && continue # NVIDIA's own
        if [[ $flag == -I* ]]; then shared+=("-I$part"); else linking+=("-L$part"); fi
      done
      ;;
    -l*) IFS=, read -ra parts <<<"${flag:2}"; linking+=("${parts[@]/#/-l}") ;;
    -DCUDA_API_PER_THREAD_DEFAULT_STREAM* | -fgpu-default-stream=per-thread)
      hip+=(-fgpu-default-stream=per-thread) shared+=(-D{CUDA,HIP}_API_PER_THREAD_DEFAULT_STREAM=1) ;;
    -D*[\"\'\(]* | -D*\\,*) shared+=("${flag//\\,/,}") ;;
    -[DU]*) IFS=, read -ra parts <<<"${flag:2}"; shared+=("${parts[@]/#/${flag:0:2}}") ;;
    -i* | -M* | -w) shared+=("$@") ;;
    -Wl,* | -Xlinker | -shared | -static* | -rdynamic | -pie | -no-pie | -s | -fuse-ld=*) linking+=("$@") ;;
    -fgpu-* | -fno-gpu-* | -fhip-* | -fno-hip-* | --offload-* | --cuda-* | --hip-* | --rocm-* | -emit-llvm | -m*unsafe-fp-atomics | -Rpass*) hip+=("$flag") ;;
    -*) host+=("$flag") ;;
    *) add_file "$flag" ;;
  esac
}

add_file() {
  case $1 in
    '') ;;
    *.o | *.obj | *.a | *.so | *.so.*) linking+=("$1") ;;
    *.cu | *.hip | *.c | *.cc | *.cpp | *.cxx | *.C | *.c++) sources+=("$1") linking+=("source:$1") ;;
    *) if [[ $all_are_cuda ]]; then sources+=("$1") linking+=("source:$1"); else linking+=("$1"); fi ;;
  esac
}
