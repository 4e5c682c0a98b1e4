# `make` builds for the GPU, and `make TARGET=cpu` for the CPU.
TARGET = gpu

ifeq ($(TARGET),gpu)
FC = nvfortran
FFLAGS = -O2 -cuda -gpu=cc80
KERNELS = kernels.o
endif
ifeq ($(TARGET),cpu)
FC = gfortran
FFLAGS = -O2 -fbacktrace
endif

heat: plate.o $(KERNELS) heat.o
	$(FC) $(FFLAGS) -o $@ $^

heat.o: plate.o $(KERNELS)

%.o: %.F90
	$(FC) $(FFLAGS) -c $<

%.o: %.cuf
	$(FC) $(FFLAGS) -c $<

clean:
	rm -f heat *.o *.mod

.PHONY: clean
