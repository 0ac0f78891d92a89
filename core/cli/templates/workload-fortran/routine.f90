! e^x by its Taylor series. bind(c) gives it the name that plugin.c calls.
subroutine routine(n, x, y) bind(c)
  use, intrinsic :: iso_c_binding, only: c_float, c_int64_t
  implicit none
  integer(c_int64_t), value :: n
  real(c_float), intent(in) :: x(n)
  real(c_float), intent(out) :: y(n)
  integer(c_int64_t) :: i
  integer :: k
  real(c_float) :: total

  !$omp parallel do private(k, total)
  do i = 1, n
    total = 1
    do k = 16, 1, -1
      total = 1 + total * x(i) / real(k, c_float)
    end do
    y(i) = total
  end do
end subroutine routine
