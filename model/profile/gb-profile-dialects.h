/* The other forms that WPA saves views in: the XAML profiles of WPA 8.1, and files of presets alone. */
#pragma once

#include "model/base/gb-element.h"

/* A new reference to @root, or to the version 2 profile that it stands for. */
GbElement *gb_profile_modernize (GbElement *root);
