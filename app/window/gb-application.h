#pragma once

#include "widgets/controls/gb-ui.h"

/* An application with Goldbar's style and its own actions, and no windows yet. */
AdwApplication *gb_application_new (void);
