// Depth alone, with the holes of a masked material.
void main() {
#ifdef MASK
    if (base_color().a < alpha_cutoff) discard;
#endif
}
