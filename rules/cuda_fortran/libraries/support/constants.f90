module porter_cuda_constants
! porter: end of lines
end module porter_cuda_constants
