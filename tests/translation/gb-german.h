#pragma once

#define GB_GERMAN "de_DE.UTF-8"

/* Compiles that locale into the test's folder, where this process and its children then find it. */
void gb_german_generate (void);
