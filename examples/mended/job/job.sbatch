#!/bin/bash
#SBATCH --gres=gpu:1
#SBATCH --time=12:00:00

for heads in 4 8 16; do
  srun python train.py --config forecast.yaml --heads "$heads"
done
