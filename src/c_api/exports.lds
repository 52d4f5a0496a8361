{
  global: Rb*;
  local: *;
};
