/* eSTREAM had its rotations and byte swaps here, and some code includes this for them. */
#include "ecrypt-portable.h"
