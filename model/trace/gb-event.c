#include "model/trace/gb-event.h"
