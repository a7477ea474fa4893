name = sample
std = -ansi
ran := $(shell touch make-was-run)
include $(root)/test/ecrypt-test.mk
