mod finder;
