#pragma once

/* A program calls it once, before it asks for any table. */
void gb_built_in_tables_register (void);
