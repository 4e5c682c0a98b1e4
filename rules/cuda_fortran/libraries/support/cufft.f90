! porter: needs fortran_libraries/arguments
module porter_cufft
  use, intrinsic :: iso_c_binding
  use porter_cuda_constants
  use porter_cuda_arguments
  implicit none
  private :: address, as_long, wait_for_openmp, wait_for_library, plans, new_plan
  ! A plan is an integer in cuFFT and a pointer in hipFFT, so programs get its place in this list.
  type(c_ptr), allocatable, save :: plans(:)
contains
  integer(c_int) function new_plan(plan)
    type(c_ptr), intent(in) :: plan
    !$omp critical (porter_plans)
    if (.not. allocated(plans)) allocate (plans(0))
    plans = [plans, plan]
    new_plan = size(plans)
    !$omp end critical (porter_plans)
  end function new_plan

! porter: end of lines
end module porter_cufft
